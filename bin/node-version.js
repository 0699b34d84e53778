const OLDEST = 26;

export function exitWith(message) {
  console.error(`millrace: ${message}`);
  process.exit(1);
}

/** npm only warns of `engines`, and an older Node would fail somewhere inside. */
export function requireNode() {
  if (parseInt(process.versions.node) < OLDEST) exitWith(`Node.js ${OLDEST} is needed, and this is ${process.version}`);
}
