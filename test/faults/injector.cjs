// Loaded into every process and thread of an application under test. It counts the times that tasks open a file, and
// at the planned one it makes the fault happen.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { join } = require("node:path");
const { isMainThread } = require("node:worker_threads");

const { fault, point, luck, work, control } = JSON.parse(process.env.FAULT_PLAN);
const real = { ...fs };
const flag = (name) => join(control, name);
const choose = (items) => items[Math.floor(luck * items.length)];
const signalDriver = (signal, sign = 1) => process.kill(sign * Number(real.readFileSync(flag("driver"))), signal);

/** Half of the time the victim is the file about to be read, since most others are never read again. */
function spoil(opening, change) {
  try {
    const others = () =>
      real
        .readdirSync(join(work, "scratch"), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name));
    const path = point % 2 === 0 ? opening : choose(others());
    change(path, Math.floor(luck * real.statSync(path).size));
    return true;
  } catch {
    return false;
  }
}

function flipByte(path, position) {
  const file = real.openSync(path, "r+");
  const byte = Buffer.alloc(1);
  real.readSync(file, byte, 0, 1, position);
  real.writeSync(file, Buffer.from([byte[0] ^ 0x10]), 0, 1, position);
  real.closeSync(file);
}

/** Each returns false if it must wait for a better moment. */
const FAULTS = {
  "full disk": () => real.writeFileSync(flag("full"), ""),
  "damaged file": (path) => path.includes("scratch") && spoil(path, flipByte),
  "shortened file": (path) => path.includes("scratch") && spoil(path, real.truncateSync),
  "deleted file": (path) => path.includes("scratch") && spoil(path, real.unlinkSync),
  "killed executor": () => process.kill(process.pid, "SIGKILL"),
  "frozen executor": () => process.kill(process.pid, "SIGSTOP"),
  "dead thread": () => process.exit(),
  "abort signal": () => signalDriver("SIGUSR2"),
  "concurrent jobs": () => signalDriver("SIGUSR2"),
  "stopped session": () => signalDriver("SIGUSR2"),
  "ctrl-c": () => signalDriver("SIGINT", -1),
  "killed driver": () => signalDriver("SIGKILL"),
  "two applications": () => signalDriver("SIGUSR2"),
};

function claim() {
  try {
    real.mkdirSync(flag("fired"));
    return true;
  } catch {
    return false;
  }
}

function count() {
  const file = real.openSync(flag("opens"), "a");
  real.writeSync(file, ".");
  const { size } = real.fstatSync(file);
  real.closeSync(file);
  return size;
}

function failIfFull(syscall) {
  if (!real.existsSync(flag("full"))) return;
  throw Object.assign(new Error(`ENOSPC: no space left on device, ${syscall}`), { code: "ENOSPC", syscall });
}

const watched = new Set();
fs.openSync = (path, ...rest) => {
  const isWatched = String(path).startsWith(work);
  if (isWatched && !isMainThread && !real.existsSync(flag("over")) && count() >= point && claim()) {
    if (FAULTS[fault](path) === false) real.rmdirSync(flag("fired"));
  }
  const file = real.openSync(path, ...rest);
  watched[isWatched ? "add" : "delete"](file);
  return file;
};
for (const name of ["writeSync", "writevSync", "writeFileSync"]) {
  fs[name] = (target, ...rest) => {
    if (watched.has(target) || String(target).startsWith(work)) failIfFull("write");
    return real[name](target, ...rest);
  };
}
fs.mkdirSync = (path, ...rest) => {
  if (String(path).startsWith(work)) failIfFull("mkdir");
  return real.mkdirSync(path, ...rest);
};
syncBuiltinESMExports();
