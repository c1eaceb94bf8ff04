// The yardstick: what it costs to start any program at all.
int main() {
  return 0;
}
