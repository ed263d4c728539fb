import { connect } from "node:net";
import type { Answer, Escalation } from "./protocol.ts";

const maxReply = 64 * 1024;

/** Carries one request to agent-hub and returns its line. Silence gives an empty answer. */
export function escalate(escalation: Escalation, signal: AbortSignal | undefined): Promise<Answer> {
  if (signal?.aborted) return Promise.resolve({});
  return new Promise((resolve) => {
    const socket = connect({ path: escalation.endpoint });
    const giveUp = () => finish({});
    const timer = setTimeout(giveUp, escalation.timeout);
    signal?.addEventListener("abort", giveUp);

    function finish(answer: Answer): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      socket.destroy();
      resolve(answer);
    }

    let received = "";
    socket.setEncoding("utf8").on("data", (chunk: string) => {
      received += chunk;
      const end = received.indexOf("\n");
      if (end >= 0) finish({ text: received.slice(0, end + 1) });
      else if (received.length > maxReply) finish({ error: "its reply is too long" });
    });
    socket.on("error", (error) => finish({ error: error.message }));
    socket.on("close", () => finish({ error: "it hung up without an answer" }));
    // Not end(): the hub's reply is lost once the write side is closed.
    socket.write(`${JSON.stringify(escalation.request)}\n`);
  });
}
