/* The second statement reads what the first overwrites one iteration later (like TSVC s212). */
void reorder_anti(float *stock, float *sales, const float *growth, const float *price, int n) {
  for (int i = 0; i < n - 1; i++) {
    stock[i] = stock[i] * growth[i];
    sales[i] = sales[i] + price[i] * stock[i + 1];
  }
}
