// The system calls that musl makes for files, served by WASI. Each returns its result, or an error number negated.
// WASI's error numbers are also this C library's.
#define _GNU_SOURCE
#include <dirent.h>
#include <emscripten/syscalls.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wasi/api.h>
#include <wasi/wasi-helpers.h>

// The runner takes any path on this descriptor, and decides whether the program may see it.
enum { ROOT = 3, MOST_OPEN_FILES = 1024 };

typedef struct {
  char text[PATH_MAX];
  size_t length;
} Path;

static struct {
  int flags;
  // Of a folder: where it is, for the calls that start from it, and how far it has been listed.
  char* path;
  __wasi_dircookie_t cookie;
} open_files[MOST_OPEN_FILES] = {{O_RDONLY}, {O_WRONLY}, {O_WRONLY}};

// Null until the program changes its folder.
static char* working_folder;

static int is_tracked(int fd) { return fd >= 0 && fd < MOST_OPEN_FILES; }

static int resolve(int folder, intptr_t written, Path* path) {
  const char* name = (const char*)written;
  if (!*name) return -ENOENT;
  const char* base = NULL;
  if (*name != '/') {
    if (folder != AT_FDCWD && !(is_tracked(folder) && open_files[folder].path)) return -ENOTDIR;
    base = folder == AT_FDCWD ? working_folder : open_files[folder].path;
  }
  path->length = (base ? strlen(base) + 1 : 0) + strlen(name);
  if (path->length >= PATH_MAX) return -ENAMETOOLONG;
  strcpy(base ? stpcpy(stpcpy(path->text, base), "/") : path->text, name);
  return 0;
}

// WASI cannot share a file between descriptors, so the runner does. With a negative `to`, it picks the number.
__attribute__((import_module("warploom"), import_name("duplicate"))) int __warploom_duplicate(int from, int to);

static int duplicate(int from, int to) {
  int fd = __warploom_duplicate(from, to);
  if (fd < 0) return fd;
  if (!is_tracked(fd)) return close(fd), -EMFILE;
  free(open_files[fd].path);
  open_files[fd] = open_files[from];
  if (open_files[from].path) open_files[fd].path = strdup(open_files[from].path);
  return fd;
}

int __syscall_dup(int fd) { return duplicate(fd, -1); }

int __syscall_dup3(int fd, int wanted, int flags) {
  if (!is_tracked(wanted) || wanted == ROOT) return -EBADF;
  return wanted == fd ? -EINVAL : duplicate(fd, wanted);
}

#define RESOLVE(folder, written, path) \
  Path path;                           \
  for (int error = resolve(folder, written, &path); error;) return error

int __syscall_openat(int folder, intptr_t name, int flags, ...) {
  RESOLVE(folder, name, path);
  static const char* const streams[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
  for (int fd = 0; fd < 3; fd++) {
    if (!strcmp(path.text, streams[fd])) return duplicate(fd, -1);
  }
  int mode = flags & O_ACCMODE;
  __wasi_rights_t rights = (mode != O_WRONLY ? __WASI_RIGHTS_FD_READ : 0) | (mode != O_RDONLY ? __WASI_RIGHTS_FD_WRITE : 0);
  __wasi_oflags_t how = (flags & O_CREAT ? __WASI_OFLAGS_CREAT : 0) | (flags & O_EXCL ? __WASI_OFLAGS_EXCL : 0) |
                        (flags & O_TRUNC ? __WASI_OFLAGS_TRUNC : 0) | (flags & O_DIRECTORY ? __WASI_OFLAGS_DIRECTORY : 0);
  __wasi_fd_t fd;
  int error = __wasi_path_open(ROOT, __WASI_LOOKUPFLAGS_SYMLINK_FOLLOW, path.text, path.length, how, rights, 0,
                               flags & O_APPEND ? __WASI_FDFLAGS_APPEND : 0, &fd);
  if (error) return -error;
  if (!is_tracked(fd)) return close(fd), -EMFILE;
  free(open_files[fd].path);
  open_files[fd].flags = flags & (O_ACCMODE | O_APPEND);
  open_files[fd].path = flags & O_DIRECTORY ? strdup(path.text) : NULL;
  open_files[fd].cookie = 0;
  return fd;
}

int __syscall_fcntl64(int fd, int command, ...) {
  if (!is_tracked(fd) || !__wasi_fd_is_valid(fd)) return -EBADF;
  if (command == F_GETFD || command == F_SETFD) return 0;
  if (command == F_GETFL) return open_files[fd].flags;
  if (command != F_SETFL) return -EINVAL;
  va_list arguments;
  va_start(arguments, command);
  int append = va_arg(arguments, int) & O_APPEND;
  va_end(arguments);
  open_files[fd].flags = (open_files[fd].flags & O_ACCMODE) | append;
  return -__wasi_fd_fdstat_set_flags(fd, append ? __WASI_FDFLAGS_APPEND : 0);
}

static mode_t mode_of(__wasi_filetype_t type) {
  if (type == __WASI_FILETYPE_DIRECTORY) return S_IFDIR | 0755;
  return (type == __WASI_FILETYPE_CHARACTER_DEVICE ? S_IFCHR : S_IFREG) | 0644;
}

static int report_status(int error, const __wasi_filestat_t* file, intptr_t status) {
  if (error) return -error;
  *(struct stat*)status = (struct stat){
      .st_dev = file->dev,
      .st_ino = file->ino,
      .st_mode = mode_of(file->filetype),
      .st_nlink = file->nlink,
      .st_size = file->size,
      .st_blksize = 4096,
      .st_blocks = (file->size + 511) / 512,
      .st_atim = __wasi_timestamp_to_timespec(file->atim),
      .st_mtim = __wasi_timestamp_to_timespec(file->mtim),
      .st_ctim = __wasi_timestamp_to_timespec(file->ctim),
  };
  return 0;
}

int __syscall_fstat64(int fd, intptr_t status) {
  __wasi_filestat_t file;
  return report_status(__wasi_fd_filestat_get(fd, &file), &file, status);
}

int __syscall_newfstatat(int folder, intptr_t name, intptr_t status, int flags) {
  RESOLVE(folder, name, path);
  __wasi_filestat_t file;
  int error = __wasi_path_filestat_get(ROOT, __WASI_LOOKUPFLAGS_SYMLINK_FOLLOW, path.text, path.length, &file);
  return report_status(error, &file, status);
}

int __syscall_stat64(intptr_t name, intptr_t status) { return __syscall_newfstatat(AT_FDCWD, name, status, 0); }

// The runner follows every link, so a program sees none.
int __syscall_lstat64(intptr_t name, intptr_t status) { return __syscall_stat64(name, status); }

int __syscall_faccessat(int folder, intptr_t name, int mode, int flags) {
  struct stat status;
  return __syscall_newfstatat(folder, name, (intptr_t)&status, 0);
}

int __syscall_readlinkat(int folder, intptr_t name, intptr_t target, size_t size) {
  return __syscall_faccessat(folder, name, F_OK, 0) ?: -EINVAL;
}

int __syscall_mkdirat(int folder, intptr_t name, int mode) {
  RESOLVE(folder, name, path);
  return -__wasi_path_create_directory(ROOT, path.text, path.length);
}

int __syscall_unlinkat(int folder, intptr_t name, int flags) {
  RESOLVE(folder, name, path);
  return -(flags & AT_REMOVEDIR ? __wasi_path_remove_directory : __wasi_path_unlink_file)(ROOT, path.text, path.length);
}

int __syscall_rmdir(intptr_t name) { return __syscall_unlinkat(AT_FDCWD, name, AT_REMOVEDIR); }

int __syscall_renameat(int old_folder, intptr_t old_name, int new_folder, intptr_t new_name) {
  RESOLVE(old_folder, old_name, from);
  RESOLVE(new_folder, new_name, to);
  return -__wasi_path_rename(ROOT, from.text, from.length, ROOT, to.text, to.length);
}

int __syscall_ftruncate64(int fd, off_t size) { return -__wasi_fd_filestat_set_size(fd, size); }

int __syscall_truncate64(intptr_t name, off_t size) {
  int fd = __syscall_openat(AT_FDCWD, name, O_WRONLY);
  if (fd < 0) return fd;
  int result = __syscall_ftruncate64(fd, size);
  close(fd);
  return result;
}

int __syscall_fdatasync(int fd) { return -__wasi_fd_datasync(fd); }

int __syscall_getcwd(intptr_t buffer, size_t size) {
  const char* folder = working_folder ?: getenv("PWD") ?: "/";
  if (strlen(folder) >= size) return -ERANGE;
  return stpcpy((char*)buffer, folder) - (char*)buffer + 1;
}

int __syscall_chdir(intptr_t name) {
  struct stat status;
  int error = __syscall_stat64(name, (intptr_t)&status);
  if (error) return error;
  if (!S_ISDIR(status.st_mode)) return -ENOTDIR;
  char* folder = realpath((const char*)name, NULL);
  if (!folder) return -errno;
  free(working_folder);
  working_folder = folder;
  return 0;
}

// Gives one entry a call, which readdir allows.
int __syscall_getdents64(int fd, intptr_t buffer, size_t size) {
  if (!is_tracked(fd)) return -EBADF;
  if (size < sizeof(struct dirent)) return -EINVAL;
  struct {
    __wasi_dirent_t head;
    char name[NAME_MAX];
  } next;
  __wasi_size_t used;
  int error = __wasi_fd_readdir(fd, (uint8_t*)&next, sizeof next, open_files[fd].cookie, &used);
  if (error || used < sizeof next.head) return -error;
  struct dirent* entry = (struct dirent*)buffer;
  *entry = (struct dirent){next.head.d_ino, next.head.d_next, sizeof *entry, IFTODT(mode_of(next.head.d_type))};
  memcpy(entry->d_name, next.name, next.head.d_namlen < NAME_MAX ? next.head.d_namlen : NAME_MAX);
  open_files[fd].cookie = next.head.d_next;
  return sizeof *entry;
}

// A file is mapped by reading it. A mapping that could write it back is refused.
int _mmap_js(size_t size, int protection, int flags, int fd, off_t offset, int* allocated, void** address) {
  if (protection & PROT_WRITE && flags & MAP_SHARED) return -ENODEV;
  size_t page = getpagesize();
  char* copy = aligned_alloc(page, (size + page - 1) / page * page);
  if (!copy) return -ENOMEM;
  memset(copy, 0, size);
  for (ssize_t done = 0, part = 1; part > 0 && done < size; done += part) {
    part = pread(fd, copy + done, size - done, offset + done);
    if (part < 0) return free(copy), -errno;
  }
  *allocated = 1;
  *address = copy;
  return 0;
}

int _msync_js(intptr_t address, size_t size, int protection, int flags, int fd, off_t offset) { return 0; }
int _munmap_js(intptr_t address, size_t size, int protection, int flags, int fd, off_t offset) { return 0; }

// What WASI has no way to do fails as it would on a file system that lacks it.
int __syscall_ioctl(int fd, int request, ...) { return -ENOTTY; }
int __syscall_chmod(intptr_t name, int mode) { return -ENOSYS; }
int __syscall_fchmod(int fd, int mode) { return -ENOSYS; }
int __syscall_fchmodat2(int folder, intptr_t name, int mode, int flags) { return -ENOSYS; }
int __syscall_symlinkat(intptr_t target, int folder, intptr_t name) { return -ENOSYS; }
int __syscall_utimensat(int folder, intptr_t name, intptr_t times, int flags) { return -ENOSYS; }
int __syscall_statfs64(intptr_t name, size_t size, intptr_t status) { return -ENOSYS; }
int __syscall_fstatfs64(int fd, size_t size, intptr_t status) { return -ENOSYS; }
