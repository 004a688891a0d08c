// Paddle builds a PIR op only if some kernel of it takes the operand's type. With another op's
// kernels under its name, a CPU wheel goes on to the op's InferMeta function. They are never run.
#include "paddle/phi/core/kernel_factory.h"

extern "C" void borrowKernels(const char* name) {
  auto& kernels = phi::KernelFactory::Instance().kernels();
  auto borrowed = kernels.at("relu");
  kernels[name] = std::move(borrowed);
}
