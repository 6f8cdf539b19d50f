// The driver counts columns in the mangled line, of a file that has another name.
kernel void k(global float* 密度) {
  // expected-error@+1:13 {{'скорость'}}
  *密度 = скорость;
}
