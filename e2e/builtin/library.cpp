// Uses the corners of the C and C++ libraries that real programs reach. library.txt is what it prints with g++ on Linux.
#include <dirent.h>
#include <fcntl.h>
#include <getopt.h>
#include <omp.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <set>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <vector>

namespace fs = std::filesystem;

static void numbers(int two) {
  std::cout << "sizes " << sizeof(long) << ' ' << sizeof(void*) << ' ' << sizeof(long double) << '\n';
  volatile uintptr_t block = uintptr_t(aligned_alloc(2048 * two, 100));
  std::cout << "aligned " << (block != 0 && block % 4096 == 0) << '\n';
  int first = rand();
  srand(123);
  int second = rand();
  unsigned state = 5;
  srand48(7);
  printf("rand %d %d %d %.6f %u\n", first, second, rand_r(&state), drand48(), unsigned(std::mt19937(two)()));
  printf("long double %.17Lf %.3Lf\n", 1.0L / (two + 1), sqrtl(two));
  unsigned __int128 wide = (unsigned __int128)1 << (50 * two);
  printf("wide %lu %g\n", (unsigned long)(wide % (1000000005 + two)), double(wide));
  printf("quotients %lu %ld\n", (unsigned long)(wide / (1000000000005 + two)), long(-__int128(wide) / (two + 3000000000000)));
  std::cout << std::fixed << std::setprecision(4) << std::exp(std::complex<double>(1, two)) / std::complex<double>(two, 1)
            << ' ' << std::tgamma(two + 2.5) << ' ' << std::stod("1e-2") << '\n';
  char text[32];
  std::cout << std::string(text, std::to_chars(text, text + sizeof text, 0.1 * two).ptr) << '\n';
}

static void containers(int two) {
  std::unordered_map<std::string, int> counts;
  std::istringstream words("b a c a b a");
  for (std::string word; words >> word;) counts[word]++;
  for (auto& [word, count] : std::map(counts.begin(), counts.end())) std::cout << word << count;
  std::vector<float> values{3, 1, float(two)};
  std::sort(values.begin(), values.end());
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  std::cout << ' ' << *std::make_shared<int>(values[1]) << '\n';
}

static void unwinding(int two) {
  try {
    std::vector<int>(1).at(two);
  } catch (const std::logic_error& error) {
    std::cout << "caught " << bool(dynamic_cast<const std::out_of_range*>(&error)) << '\n';
  }
  try {
    std::cout << static_cast<void*>(new char[size_t(two) << 60]);
  } catch (const std::bad_alloc&) {
    std::cout << "no memory\n";
  }
}

static void jumping() {
  static jmp_buf start;
  if (setjmp(start) == 0) longjmp(start, 1);
  puts("jumped");
}

static void files() {
  fs::create_directories("out/deep");
  std::ofstream("out/a.txt") << "one\n";
  std::ofstream("out/a.txt", std::ios::app) << "two\n";
  rename("out/a.txt", "out/b.txt");
  std::set<std::string> names;
  for (auto& entry : fs::directory_iterator("out")) names.insert(entry.path().filename());
  for (auto& name : names) std::cout << name << ' ';
  std::cout << fs::file_size("out/b.txt") << ' ' << fs::exists("out/a.txt") << '\n';

  std::cout << chdir("out/deep") << ' ' << fs::current_path().filename() << ' ';
  int fd = open("../b.txt", O_RDONLY);
  struct stat status;
  fstat(fd, &status);
  auto mapped = static_cast<char*>(mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0));
  std::cout << std::string(mapped + 4, 3) << ' ' << munmap(mapped, status.st_size) + close(fd) + chdir("../..") << '\n';
  std::cout << fs::remove_all("out") << ' ' << !fopen("out/b.txt", "r") << ' ' << strerror(errno) << '\n';
}

static void descriptors() {
  int opened = 0;
  for (FILE *file, *last = nullptr; opened < 1500 && (file = fopen("numbers.txt", "w")); opened++, last = file) {
    if (last) fclose(last);
  }
  fflush(stdout);
  int terminal = dup(1);
  bool redirected = freopen("numbers.txt", "w", stdout);
  std::cout << 17 << std::endl;
  dup2(terminal, 1);
  close(terminal);
  int number = 0;
  if (freopen("numbers.txt", "r", stdin)) std::cin >> number;
  fclose(fopen("/dev/stdout", "a"));
  printf("opened %d, redirected %d, read %d, removed %d\n", opened, redirected, number, remove("numbers.txt"));
}

static void usage() {
  rusage before, after;
  tms ticks;
  getrusage(RUSAGE_SELF, &before);
  for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 20;) std::this_thread::yield();
  getrusage(RUSAGE_SELF, &after);
  times(&ticks);
  auto total = [](rusage& of) { return of.ru_utime.tv_sec + of.ru_stime.tv_sec + (of.ru_utime.tv_usec + of.ru_stime.tv_usec) / 1e6; };
  rlimit stack;
  getrlimit(RLIMIT_STACK, &stack);
  printf("used %d %d %d\n", total(after) - total(before) > 0.04, ticks.tms_utime + ticks.tms_stime >= 3, stack.rlim_cur >= 1 << 20);
}

static void clocks() {
  timeval now;
  gettimeofday(&now, nullptr);
  auto start = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  bool slept = std::chrono::steady_clock::now() - start >= std::chrono::milliseconds(19);
  time_t day = 86400 * 365;
  char date[32];
  strftime(date, sizeof date, "%F %a", gmtime(&day));
  std::cout << (now.tv_sec > 1700000000) << slept << (omp_get_wtime() > 0) << bool(localtime(&day)) << ' ' << date << '\n';
}

int main(int argc, char** argv) {
  const option options[] = {{"count", required_argument, nullptr, 'n'}, {}};
  int two = 0;
  while (getopt_long(argc, argv, "n:", options, nullptr) == 'n') two = atoi(optarg);
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 10 * two; i++) sum += i;
  std::cout << "sum " << sum << '\n';
  numbers(two);
  containers(two);
  unwinding(two);
  jumping();
  files();
  descriptors();
  clocks();
  usage();
  atexit([] { puts("at exit"); });
}
