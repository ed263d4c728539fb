import { extension } from "../extension.ts";

/** A blocked call ends the agent's turn. */
export default extension("hard-stop");
