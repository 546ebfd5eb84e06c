/* Builds only where the compiler has half arithmetic. Some have it without listing cl_khr_fp16. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void square(global float *values) {
    half value = (half)values[get_global_id(0)];
    values[get_global_id(0)] = value * value;
}
