// What a program gets from its surroundings.
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static int copy(FILE* from, FILE* to) {
  if (!from || !to) return puts(strerror(errno)), 1;
  for (int letter; (letter = getc(from)) != EOF;) putc(letter, to);
  return fflush(to);
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

static void edit_files(void) {
  mkdir("out", 0777);
  FILE* file = fopen("out/draft", "w+");
  fputs("one two", file);
  fseek(file, 4, SEEK_SET);
  fputs("TWO", file);
  fclose(file);
  copy(fopen("in/../in/rest.txt", "r"), fopen("out/draft", "a"));
  rename("out/draft", "out/final");
  remove("old.txt");
  struct stat status;
  stat("out/final", &status);
  printf("%d bytes, old.txt %s\n", (int)status.st_size, access("old.txt", F_OK) ? "is gone" : "is there");
  fclose(fopen("in/more.txt", "w"));
  chdir("in");
  DIR* folder = opendir(".");
  for (struct dirent* entry; (entry = readdir(folder));) unlink(entry->d_name);
  chdir("..");
  puts(rmdir("in") ? strerror(errno) : "emptied");
}

int main(int argc, char** argv) {
#define IS(name) (strcmp(argv[1], name) == 0)
  if (IS("echo")) {
    for (int i = 0; i < argc; i++) printf("[%s]", argv[i]);
    fprintf(stderr, "%s", getenv("GREETING") ?: "unset");
  }
  if (IS("exit")) exit(atoi(argv[2]));
  if (IS("cat")) return copy(argc > 2 ? fopen(argv[2], "r") : stdin, stdout);
  if (IS("save")) return copy(stdin, fopen(argv[2], "w"));
  if (IS("edit")) edit_files();
  if (IS("ask")) {
    int number = 0;
    printf("A number? ");
    scanf("%d", &number);
    printf("Twice that is %d.\n", 2 * number);
  }
  if (IS("clocks")) {
    struct timeval day;
    double start = seconds();
    clock_t ticks = clock();
    usleep(50000);
    gettimeofday(&day, NULL);
    printf("[%lld, %lld, %f, %d]", (long long)time(NULL), (long long)day.tv_sec, seconds() - start, clock() >= ticks);
  }
  if (IS("local")) {
    char text[32];
    time_t epoch = 0;
    strftime(text, sizeof text, "%H:%M %Z", localtime(&epoch));
    puts(text);
  }
  while (IS("yes")) puts("yes");
  return 0;
}
