// An MCP server whose tools are written with zod. docs/code-first.md shows how to gate it.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const timetable = [
  { origin: "Oslo", destination: "Bergen", departs: "08:25", free: 4 },
  { origin: "Oslo", destination: "Bergen", departs: "12:03", free: 31 },
];

const query = z.object({
  origin: z.string().describe("The station to leave from."),
  destination: z.string().describe("The station to arrive at."),
  seats: z.number().int().min(1).max(9).default(1).describe("How many seats must be free."),
});

const answer = z.object({ departures: z.array(z.string()) });

function findTrain({ origin, destination, seats }: z.infer<typeof query>): z.infer<typeof answer> {
  const trains = timetable.filter((t) => t.origin === origin && t.destination === destination && t.free >= seats);
  return { departures: trains.map((t) => t.departs) };
}

serveStdio(() => {
  const server = new McpServer({ name: "trains", version: "1.0.0" });
  server.registerTool(
    "find_train",
    { description: "Find today's trains between two stations.", inputSchema: query, outputSchema: answer },
    (args) => {
      const found = findTrain(args);
      return { content: [{ type: "text", text: JSON.stringify(found) }], structuredContent: found };
    },
  );
  return server;
});
