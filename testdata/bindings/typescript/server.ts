// Serves the shop over stdio, with version 1 or 2 of the MCP SDK.

import { Server as Server1 } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Server as Server2 } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createMock } from "./shop/index.js";
import { createServer } from "./shop/mcp.js";

const info = { name: "shop", version: "1.0.0" };

if (process.argv[2] === "1") {
  const server = createServer(Server1, info, {
    ...createMock(),
    greet: (_, extra) => `aborted: ${extra.signal.aborted}`,
  });
  await server.connect(new StdioServerTransport());
} else {
  serveStdio(() =>
    createServer(Server2, info, {
      ...createMock(),
      greet: (_, context) => `aborted: ${context.mcpReq.signal.aborted}`,
    }),
  );
}
