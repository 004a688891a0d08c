// Every rewrite of `fix --target`, in the order in which they run: the format, and the function.

PROGLINT_REWRITE("pir", unsyncedBatchNorm)
PROGLINT_REWRITE("program-desc", unsyncedBatchNorm)
PROGLINT_REWRITE("program-desc", missingOps)
PROGLINT_REWRITE("program-desc", scalarConstants)
PROGLINT_REWRITE("program-desc", typedValues)
PROGLINT_REWRITE("program-desc", attributeForms)
PROGLINT_REWRITE("program-desc", exporterStamp)
PROGLINT_REWRITE("pir", olderPir)
PROGLINT_REWRITE("pir", fusionBarrier)
PROGLINT_REWRITE("pir", float64Detour)
