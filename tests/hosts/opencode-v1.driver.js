import { V1 } from "./opencode-host.js";
import { driverFor } from "./opencode.driver.js";
import { noWorktreeTools } from "./support/driver.js";

export default driverFor(V1, { background: "OpenCode v1 has no background commands.", ...noWorktreeTools("OpenCode v1") });
