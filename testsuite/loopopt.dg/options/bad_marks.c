__attribute__((loopopt("no-lcim"))) void f(void); /* { dg-error {did you mean 'no-licm'} } */
__attribute__((loopopt(1))) void g(void);         /* { dg-error {must be strings} } */
__attribute__((loopopt("off"))) int variable;     /* { dg-error {functions only} } */

#pragma loopopt off /* { dg-error {must stand before a loop} } */

void h(void) {
#pragma loopopt on /* { dg-error {expected .#pragma loopopt off} } */
}
