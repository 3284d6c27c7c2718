import { specs } from "./contract.js";
import { ToolError } from "./support-call.js";
import type { Spec } from "./support-tool.js";
import type { Client, MockErrorNames, ToolArgs, ToolName } from "./tools.js";

/** One of the contract's mock_errors. */
export interface MockError {
  readonly tool: ToolName;
  readonly name: string;
  /** What the model is told, as JSON text. */
  readonly response: string;
  /** Text that the agent's next reply must contain. */
  readonly expectedRecovery: string;
}

/** A call that a mock has received. */
export type MockCall = { [Name in ToolName]: { readonly tool: Name; readonly args: ToolArgs<Name> } }[ToolName];

/** A handler and a client that answers with the contract's mock_success, or with a value that fits. */
export interface Mock extends Client {
  /** The calls so far, in order. */
  readonly calls: readonly MockCall[];
  /** Makes the next call of a tool play its mock error of that name. */
  readonly failNext: <Name extends keyof MockErrorNames>(tool: Name, name: MockErrorNames[Name]) => void;
}

/** The contract's mock errors, with the recovery that each expects. */
export const mockErrors: readonly MockError[] = specs.flatMap(({ data }) =>
  (data.mockErrors ?? []).map((failure) => ({ ...failure, tool: data.name as ToolName })),
);

/** Returns a new mock. Spread it into a handler to write only some of the tools. */
export function createMock(): Mock {
  const calls: { tool: string; args: unknown }[] = [];
  const failures: MockError[] = [];

  const failNext = (tool: string, name: string) => {
    const failure = mockErrors.find((known) => known.tool === tool && known.name === name);
    if (!failure) {
      throw new Error(`tool ${JSON.stringify(tool)} has no mock error ${JSON.stringify(name)}`);
    }
    failures.push(failure);
  };

  const play = async (spec: Spec, args: unknown): Promise<unknown> => {
    const { name, mockSuccess } = spec.data;
    calls.push({ tool: name, args: spec.checkArgs(args) });
    const failure = failures.find((queued) => queued.tool === name);
    if (failure) {
      failures.splice(failures.indexOf(failure), 1);
      throw new ToolError(failure.response);
    }
    if (mockSuccess === undefined) {
      throw new Error(`no result of ${name} could be made up; give it a mock_success`);
    }
    return JSON.parse(mockSuccess);
  };

  const methods = specs.map((spec) => [spec.data.method, (args: unknown) => play(spec, args)]);
  return { ...Object.fromEntries(methods), calls, failNext };
}
