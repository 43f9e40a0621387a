/* A loop gets a preheader only if it has none, and after loopinit all have one. */
/* { dg-options "+only=verify,preheader" } */
/* { dg-option-sets "-O0 +position=ssa" "-O2" } */
int ask(int);

void has_one(int n) {
  for (int i = 0; i < n; i++)
    ask(i);
}

void entered_by_branch(int n) {
  if (n > 0)
    do
      ask(n);
    while (--n);
}
/* { dg-stats has_one preheaders 0 } */
/* { dg-if -O0 dg-stats entered_by_branch preheaders 1 } */
/* { dg-if -O2 dg-stats entered_by_branch preheaders 0 } */
