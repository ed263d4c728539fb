import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Another extension, which the guard has to stack with. It also does for the tests what RPC cannot. */
export default function (pi: ExtensionAPI): void {
  pi.on("tool_call", (event) =>
    JSON.stringify(event.input).includes("neighbour") ? { block: true, reason: "the neighbour said no" } : undefined,
  );
  pi.registerCommand("test-reload", { handler: (_, ctx) => ctx.reload() });
  pi.registerCommand("test-env", {
    handler: async (args) => {
      const [name = "", value = ""] = args.split("=");
      process.env[name] = value;
    },
  });
}
