/* Scores protein sequences against a profile and aligns them, by the generic algorithms. */
#include "driver.h"

#include <hmmer.h>

enum { NODES = 150, LENGTH = 300, SEQUENCES = 5 };

static void align(const ESL_DSQ *sequence, const P7_PROFILE *profile, P7_GMX *first,
                  P7_GMX *second) {
  float scores[5], bias[p7_MAXCODE] = {0};
  p7_GMSV(sequence, LENGTH, profile, first, 2, &scores[0]);
  p7_GViterbi(sequence, LENGTH, profile, first, &scores[1]);
  p7_GForward(sequence, LENGTH, profile, first, &scores[2]);
  p7_GBackward(sequence, LENGTH, profile, second, &scores[3]);
  p7_GDecoding(profile, first, second, second);
  p7_GOptimalAccuracy(profile, second, first, &scores[4]);
  p7_GNull2_ByExpectation(profile, second, bias);
  require(fabsf(scores[2] - scores[3]) < 0.5f, "the agreement of Forward and Backward");
  output(scores, sizeof scores);
  output(bias, sizeof bias);
}

void step(void) {
  p7_FLogsumInit();
  ESL_RANDOMNESS *random = esl_randomness_CreateFast(1 + random_below(1u << 30));
  ESL_ALPHABET *alphabet = esl_alphabet_Create(eslAMINO);
  P7_BG *background = p7_bg_Create(alphabet);
  P7_PROFILE *profile = p7_profile_Create(NODES, alphabet);
  P7_GMX *first = p7_gmx_Create(NODES, LENGTH), *second = p7_gmx_Create(NODES, LENGTH);
  P7_HMM *model;
  require(p7_hmm_Sample(random, NODES, alphabet, &model) == eslOK, "sampling");
  require(p7_ProfileConfig(model, background, profile, LENGTH, p7_LOCAL) == eslOK, "configuring");
  for (int i = 0; i < SEQUENCES; i++) {
    ESL_DSQ sequence[LENGTH + 2];
    sequence[0] = sequence[LENGTH + 1] = eslDSQ_SENTINEL;
    for (int j = 1; j <= LENGTH; j++)
      sequence[j] = random_below(alphabet->K);
    align(sequence, profile, first, second);
  }
  p7_hmm_Destroy(model);
  p7_gmx_Destroy(second);
  p7_gmx_Destroy(first);
  p7_profile_Destroy(profile);
  p7_bg_Destroy(background);
  esl_alphabet_Destroy(alphabet);
  esl_randomness_Destroy(random);
}
