// Configure links this, to learn which flags give real offload code.
void double_each(float* values, int count) {
#pragma acc parallel loop copy(values [0:count])
  for (int i = 0; i < count; ++i) values[i] *= 2;
}
