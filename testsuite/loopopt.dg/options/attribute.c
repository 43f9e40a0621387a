/* { dg-options "-O2 -fno-tree-loop-im -fno-tree-pre" } */
/* { dg-option-sets "" "-flto -shared -fPIC -fno-semantic-interposition" } */
/* { dg-do link } */
int a[200];

#define LOOP(factor)            \
  for (int i = 0; i < 200; i++) \
  a[i] = a[i] * (factor) + x * y

void plain(int x, int y) { /* { dg-stats plain hoisted >0 } */
  LOOP(3);
}

__attribute__((loopopt("no-licm"))) void no_licm(int x, int y) {
  LOOP(5); /* { dg-json {.functions[] | select(.name == "no_licm") | .stats.hoisted == 0} } */
}

static __attribute__((loopopt("off"))) void off(int x, int y) {
  LOOP(7);
}

int main(int argc, char **argv) {
  off(argc, **argv);
}
/* { dg-json {[.functions[].name] | sort == ["no_licm", "plain"]} } */
