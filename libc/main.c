// clang renames a main with two parameters, and that is what the library calls. One with a third keeps its name.
extern char** environ;
int main(int argc, char** argv, char** environment);

int __main_argc_argv(int argc, char** argv) { return main(argc, argv, environ); }
