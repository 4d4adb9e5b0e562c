/* Replies to init on stderr, which Kubernetes accepts. */
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "describe") == 0) {
    for (int i = 0; i < argc; i++) printf("[%s]", argv[i]);
    return 7;
  }
  if (argc > 1 && strcmp(argv[1], "init") == 0)
    fputs("{\"status\":\"Success\",\"capabilities\":{\"attach\":true,\"selinuxRelabel\":true}}\n", stderr);
  else if (argc > 1 && strcmp(argv[1], "attach") == 0)
    puts("{\"status\":\"Success\",\"device\":\"/dev/null\"}");
  else
    puts("{\"status\":\"Not supported\"}");
  return 0;
}
