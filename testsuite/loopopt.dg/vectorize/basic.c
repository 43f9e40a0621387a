/* The rule for components.  The end of a comment is written *[/] in a pattern. */
/* { dg-options "+report=verbose +listing" } */
/* { dg-option-sets "-O2 +no-restructure" "-O3 +no-restructure" } */
int x[200], y[200], z[200];

void anti_on_itself(void) {
  for (int i = 0; i < 200; i++) /* { dg-loop verdicts S1:vector } */
    x[i] = x[i] + 3;
}
/* { dg-scan compiler {^  for \(int i = 0; i < 200; i\+\+\) \{\n    S1: x\[i\] = x\[i\] \+ 3; /\* vector statement \*[/]\n  \}$} 1 } */

void cycle(void) {
  /* { dg-loop .+1 verdicts "S2:vector S1,S3:sequential:recurrence" dependences "S3->S1:true:1:proved S2->S1:true:1:proved S2->S3:anti:0 S1->S3:true:0" } */
  for (int i = 1; i < 199; i++) {
    x[i] = y[i - 1] + z[i - 1] + 7;
    y[i] = (z[i] + y[i + 1]) / 4;
    z[i] = x[i] + 2;
  }
}
/* { dg-scan compiler {:14:3: note: 1 of 3 statements can be vectorized; order S2, \{S1, S3\}\n.*:16:10: note: S2 is a vector statement\n.*:15:10: note: S1 and S3 form a recurrence \[recurrence\]\n.*:17:10: note: S3 uses the value of S1 from the same iteration\n.*:15:24: note: S1 reads 'z\[i - 1\]', written by S3 1 iteration earlier$} 1 } */
/* { dg-scan compiler {^    S2: y\[i\] = .*; /\* vector statement \*[/]\n    S1: x.*sequential: recurrence \*[/]\n    S3: z.*sequential} 1 } */
/* { dg-json {.functions[] | select(.name == "cycle").loops[0] | .depth == 1 and [.statements[] | [.id, .line]] == [["S1", 15], ["S2", 16], ["S3", 17]]} } */

void ends_excluded(void) {
  for (int i = 1; i < 199; i++) /* { dg-loop verdicts S1:vector dependences "" } */
    x[i] = x[i] + x[0] + x[199];
}

void first_included(void) {
  for (int i = 0; i < 199; i++) /* { dg-loop verdicts S1:sequential dependences S1->S1:true:null:proved } */
    x[i] = x[i] + x[0] + x[199];
}

void distance_one(void) {
  for (int i = 1; i < 200; i++) /* { dg-loop verdicts S1:sequential:recurrence dependences S1->S1:true:1:proved } */
    x[i] = x[i - 1] + y[i];
}

/* 1->2, 2->3, 3->4, 4->2, 3->5, 5->6, 6->5 */
int s1[200], s2[200], s3[200], s4[200], s5[200], s6[200];

void six(void) {
  for (int i = 2; i < 200; i++) { /* { dg-loop verdicts "S1:vector S2,S3,S4:sequential S5,S6:sequential" } */
    s1[i] = x[i] * 3;
    s2[i] = s1[i - 2] * s4[i - 2];
    s3[i] = s2[i - 2] * 5;
    s4[i] = s3[i - 2] * 7;
    s5[i] = s3[i - 2] * s6[i - 2];
    s6[i] = s5[i - 2] * 9;
  }
}
