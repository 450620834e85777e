import type { Library } from "../../cuda/platform.ts";
import { frontEnd, hostTarget, standardIncludes, withExceptions } from "../../cuda/target.ts";
import { LIBRARY_SOURCES } from "./sources.ts";

/** Sources that are compiled alike, and cached together. */
export interface Part {
  readonly library: Library;
  /** Relative to the libraries' sources. */
  readonly folder: string;
  /** Matches the whole of a file's path inside the folder, without its extension. */
  readonly files: RegExp;
  readonly args: readonly string[];
  /** Compiles the files as one, so that their headers are read once. */
  readonly isOneUnit?: boolean;
}

const include = (...folders: string[]) => folders.map((folder) => `-I${LIBRARY_SOURCES}/${folder}`);
const only = (names: string) => new RegExp(`^(${names.trim().split(/\s+/).join("|")})$`);
const without = (...functions: string[]) => functions.map((name) => `-D${name}=unused_${name}`);
const allBut = (names: string) => new RegExp(`^(?!(${names.trim().split(/\s+/).join("|")})$)[^/]+$`);

function compiling(language: "c" | "c++", ...flags: string[]): string[] {
  const headers = standardIncludes(language).flatMap((folder) => ["-internal-isystem", folder]);
  return [...frontEnd, ...hostTarget, "-emit-obj", "-w", ...flags, ...headers, "-x", language];
}

const c = (...flags: string[]) => compiling("c", "-O2", "-fno-builtin", "-DNDEBUG", ...flags);
const musl = (...flags: string[]) =>
  c(
    ...["-std=c99", "-D_XOPEN_SOURCE=700", "-DEMSCRIPTEN_STANDALONE_WASM", "-DEMSCRIPTEN_PRINTF_LONG_DOUBLE", ...flags],
    ...include(
      ...["arch/emscripten", "arch/generic", "src/internal", "src/include"].map((name) => `libc/musl/${name}`),
    ),
    ...include("libc", "pthread"),
  );
const cxx = (...flags: string[]) =>
  compiling(
    "c++",
    ...["-O1", "-std=c++23", "-D_GNU_SOURCE", "-D__WASM_EXCEPTIONS__", "-D_LIBCPP_BUILDING_LIBRARY", ...withExceptions],
    ...[...flags, ...include("libcxx/src", "llvm-libc")],
  );

/** The parts of musl that mean something with one thread, no processes and no network. */
const muslFolders: Record<string, RegExp> = {
  complex: allBut(""),
  conf: only("sysconf pathconf fpathconf legacy"),
  ctype: allBut(""),
  dirent: allBut("seekdir rewinddir"),
  env: only("__environ clearenv getenv putenv setenv unsetenv"),
  errno: allBut(""),
  exit: allBut(""),
  fcntl: only("creat fcntl open openat"),
  fenv: allBut(""),
  internal: only("defsysinfo floatscan intscan libc procfdname progname shgetc syscall_ret"),
  legacy: only("err getpagesize"),
  linux: only("getdents"),
  locale: allBut("iconv\\w* \\w*textdomain\\w* dcngettext strfmon"),
  math: allBut("\\w+_small"),
  misc: only(
    "basename dirname ffs\\w* getentropy getopt\\w* getrlimit getrusage getsubopt ioctl realpath setrlimit uname",
  ),
  mman: only("madvise mlock mmap munlock munmap"),
  multibyte: allBut(""),
  network: only("hton[ls] ntoh[ls]"),
  prng: only("\\w+48\\w*"),
  regex: only("fnmatch glob"),
  sched: only("sched_yield"),
  search: allBut(""),
  signal: only("block signal sigaddset sigandset sigdelset sigemptyset sigfillset sigismember sigorset sigprocmask"),
  stat: only("chmod fchmod fchmodat fstat fstatat lstat mkdir mkdirat stat statvfs utimensat"),
  stdio: allBut("popen pclose"),
  stdlib: allBut(""),
  string: allBut("memcpy memmove memset"),
  temp: allBut(""),
  thread: only("default_attr pthread_self pthread_attr_(init|destroy) pthread_mutexattr_(init|destroy|settype)"),
  time: allBut("timer_\\w+ times getdate clock_getcpuclockid clock_settime"),
  unistd: only(`_exit access chdir close dup dup2 dup3 fdatasync fsync ftruncate getcwd gethostname gete?[ug]id getp?pid
    isatty link lseek pread pwrite read readlink readv rmdir sleep symlink sync truncate unlink unlinkat usleep write writev`),
};

const abi = cxx("-D_LIBCXXABI_BUILDING_LIBRARY", "-D_LIBCXXABI_HAS_NO_THREADS", "-DLIBCXXABI_NON_DEMANGLING_TERMINATE");
const libcxx = cxx("-DNDEBUG", "-DLIBCXX_BUILDING_LIBCXXABI", "-DLIBC_NAMESPACE=__llvm_libc");

function unit(library: Library, folder: string, names: string, args: readonly string[]): Part {
  return { library, folder, files: only(names), args, isOneUnit: true };
}

function part(folder: string, names: string, args: readonly string[]): Part {
  return { library: "c", folder, files: only(names), args };
}

/** The slowest parts come first, so that the cores finish together. */
export const recipe: readonly Part[] = [
  unit("c++", "libcxx/src", "locale", libcxx),
  unit("c++", "libcxx/src", "ios ios.instantiations ostream fstream strstream", libcxx),
  unit("c++", "libcxx/src", "filesystem/(?!int128)\\w+", libcxx),
  unit("c++", "libcxx/src", "algorithm bind hash random random_shuffle regex string valarray", libcxx),
  unit(
    "c++",
    "libcxx/src",
    "any atomic barrier call_once chrono condition_variable expected functional future memory_resource mutex optional print shared_mutex system_error thread variant",
    libcxx,
  ),
  unit("c++", "libcxx/src", "charconv ryu/\\w+", libcxx),
  // Its constructors make `std::cout`, and would bring all of the locales into any program that shared its object.
  unit("c++", "libcxx/src", "iostream", libcxx),
  // These must define macros before any header is read.
  { library: "c++", folder: "libcxx/src", files: only("error_category memory \\w+_destructor"), args: libcxx },
  unit("c", "libcxx/src", "exception new_handler new_helpers stdexcept typeinfo vector verbose_abort", libcxx),
  unit(
    "c",
    "libcxxabi/src",
    "cxa_(aux_runtime|exception|exception_storage|guard|handlers|personality|virtual) fallback_malloc private_typeinfo stdlib_(exception|typeinfo)",
    [...abi, "-DNDEBUG"],
  ),
  // Without NDEBUG, so that an uncaught exception is described.
  part("libcxxabi/src", "abort_message cxa_default_handlers cxa_thread_atexit stdlib_new_delete stdlib_stdexcept", abi),
  { library: "c++", folder: "libcxxabi/src", files: only("cxa_demangle"), args: [...abi, "-DNDEBUG"] },
  ...Object.entries(muslFolders).map(
    ([name, files]): Part => ({ library: "c", folder: `libc/musl/src/${name}`, files, args: musl() }),
  ),
  part(
    "libc",
    "compat/str\\w+ emscripten_(get_heap_size|mmap|syscall_stubs) pthread_sigmask raise sigaction system wasi-helpers",
    musl(),
  ),
  // These would make up their answers, so they are renamed. `libc/` has `times`, and the rest fail when linking.
  part("libc", "emscripten_libc_stubs", musl(...without("times", "getloadavg", "getdate", "dlopen"))),
  // Renamed, so that starting a thread fails when linking, and so that sleeping does not spin.
  part(
    "pthread",
    "library_pthread_stub pthread_self_stub",
    musl(...without("pthread_create", "emscripten_thread_sleep")),
  ),
  part("", "dlmalloc libc/sbrk standalone/__main_void", c("-DMALLOC_ALIGNMENT=16")),
  part(
    "libunwind/src",
    "Unwind-wasm",
    c("-std=c23", "-D__WASM_EXCEPTIONS__", "-D_LIBUNWIND_HAS_NO_THREADS", "-D_LIBUNWIND_HIDE_SYMBOLS"),
  ),
  part("compiler-rt", "emscripten_setjmp", c("-D__WASM_SJLJ__", ...include("libc"))),
  // Arithmetic on `long double`, `__int128`, halves and complex numbers.
  part(
    "compiler-rt/lib/builtins",
    "(?!\\w*(xf|bf|(?<!di)v.i))\\w*(tf|ti|hf|[sdt]c3|powi)\\w*(?<=[\\dif]) fp_mode int_util",
    c(),
  ),
  part("warploom", "files main random system", c()),
  part("warploom", "start", cxx()),
];
