// Every trait, for ops/traits.h. ops/exceptions/traits.txt says which ops have it.

// Effects.
/// Its only effect is its results, and drawing numbers if it is random.
PROGLINT_TRAIT(SelfContained)
/// It draws from the generator that all random ops share.
PROGLINT_TRAIT(Random)
/// A PIR op that overwrites operands: its schema says which.
PROGLINT_TRAIT(InPlace)
/// Its results share memory with its inputs, in a way that no schema declares.
PROGLINT_TRAIT(SharesMemory)
PROGLINT_TRAIT(CallsPython)

// Training.
PROGLINT_TRAIT(Gradient)
/// It updates a parameter from a gradient.
PROGLINT_TRAIT(Optimizer)
/// Paddle can fuse the ops of this type into one.
PROGLINT_TRAIT(FusableOptimizer)
PROGLINT_TRAIT(Dropout)
PROGLINT_TRAIT(BatchNorm)
/// Paddle's own tools add it without an `op_role`.
PROGLINT_TRAIT(NeedsNoRole)

// The model's interface.
/// It brings in what the caller feeds; if persistable in PIR, a parameter.
PROGLINT_TRAIT(Feed)
PROGLINT_TRAIT(Fetch)
/// It takes a batch from a data loader.
PROGLINT_TRAIT(Reader)
/// PIR: it brings in a parameter.
PROGLINT_TRAIT(Parameter)
PROGLINT_TRAIT(SetsParameter)
/// It keeps a value under a name, for another program.
PROGLINT_TRAIT(HandsOn)
/// Its `name` attribute is that of a variable.
PROGLINT_TRAIT(Named)

// Control flow. A gradient op has the trait of its forward op.
PROGLINT_TRAIT(Loop)
PROGLINT_TRAIT(Branch)
/// It runs its block once.
PROGLINT_TRAIT(CallsBlock)
/// It runs its block for each step, on copies of its inputs.
PROGLINT_TRAIT(Recurrent)
/// Its results are what its regions yield.
PROGLINT_TRAIT(TakesYields)
PROGLINT_TRAIT(Yield)
/// Its result is the input that a mask chooses.
PROGLINT_TRAIT(Selects)
PROGLINT_TRAIT(MakesStack)
PROGLINT_TRAIT(Pushes)
PROGLINT_TRAIT(Pops)

// PIR's lists, and tensor arrays.
/// It only names values, so the executor has no instruction for it.
PROGLINT_TRAIT(NoInstruction)
/// It belongs to PIR itself, and to no library of ops.
PROGLINT_TRAIT(Builtin)
PROGLINT_TRAIT(MakesList)
PROGLINT_TRAIT(SplitsList)
PROGLINT_TRAIT(TakesMember)
PROGLINT_TRAIT(MakesArray)
/// Its result is its first operand, as one variable.
PROGLINT_TRAIT(ReturnsArray)
/// It fails on an empty tensor array.
PROGLINT_TRAIT(NeedsElements)
/// It makes one tensor of all the elements of a tensor array.
PROGLINT_TRAIT(JoinsArray)

// Several devices.
/// It belongs to a job of several processes.
PROGLINT_TRAIT(Communicates)
/// Though it belongs to a job, it waits for no other device.
PROGLINT_TRAIT(WaitsForNobody)
/// It computes, and exchanges values as it does.
PROGLINT_TRAIT(TiesDevices)
/// Its table lives on the servers in `epmap`, if there are any.
PROGLINT_TRAIT(RemoteTable)
/// It adds up or gathers the values of all devices.
PROGLINT_TRAIT(Reduces)
/// It gives every device the value of one, or leaves the exchange to the runtime.
PROGLINT_TRAIT(Broadcasts)
/// Sharded training brings in another rank's parameter with it.
PROGLINT_TRAIT(BringsShard)
/// It joins the parts of a layer that is split over the devices of its ring.
PROGLINT_TRAIT(SplitsLayer)
/// It shows that devices hold different parameters, and not on which ring.
PROGLINT_TRAIT(OwnWeights)
/// It passes a tensor to or from one other rank.
PROGLINT_TRAIT(PointToPoint)
/// An optimizer op that exchanges the gradients itself.
PROGLINT_TRAIT(ExchangesGradients)
/// It places its outputs in one buffer.
PROGLINT_TRAIT(Fuses)
/// Its result is a part of another tensor's memory.
PROGLINT_TRAIT(ViewsPart)
/// Each output is the input at the same position.
PROGLINT_TRAIT(PassesOn)
/// Its result describes a gradient and is none: a norm, a shape.
PROGLINT_TRAIT(Measures)
/// PIR can spell a weight's gradient out with this forward op.
PROGLINT_TRAIT(MayMakeGradient)

// What it does with its inputs.
/// It allocates, receives or only orders its inputs.
PROGLINT_TRAIT(ToleratesEmptyInput)
/// It leaves out an input that holds nothing.
PROGLINT_TRAIT(SkipsEmptyInput)
/// An optional output with no elements is a tensor all the same, which others may read.
PROGLINT_TRAIT(FillsEveryOutput)
/// The names in its slots only order it among other ops.
PROGLINT_TRAIT(NeedsNoDeclarations)
/// Paddle's own unused-input check passes over it.
PROGLINT_TRAIT(MayLeaveInputUnread)
/// What it reads depends on the op: see ops/conditional_inputs.h.
PROGLINT_TRAIT(ConditionalInputs)
/// Its result is there to be written over.
PROGLINT_TRAIT(Placeholder)
/// The predictor folds it, and takes its result to be as declared.
PROGLINT_TRAIT(Constant)
PROGLINT_TRAIT(Compares)
/// Its first input may be stored as integers.
PROGLINT_TRAIT(Dequantizes)
PROGLINT_TRAIT(Reshapes)
/// One format spells as this op what the other may not spell at all.
PROGLINT_TRAIT(Glue)

// What it computes.
PROGLINT_TRAIT(Convolution)
PROGLINT_TRAIT(TransposedConvolution)
/// Its first two operands are the factors.
PROGLINT_TRAIT(MatrixProduct)
/// It normalises each sample, and may have a learned scale and bias.
PROGLINT_TRAIT(SampleNorm)
/// A batch norm that pools its statistics over the devices of a job.
PROGLINT_TRAIT(SyncedNorm)
/// Non-maximum suppression, of scores with the classes in dimension 1.
PROGLINT_TRAIT(SuppressesBoxes)
PROGLINT_TRAIT(EmbeddingLookup)
PROGLINT_TRAIT(Addition)
PROGLINT_TRAIT(Subtraction)
PROGLINT_TRAIT(RunningSum)
/// Its result counts from a start to an end.
PROGLINT_TRAIT(CountsUp)
/// Every element of its result is one value.
PROGLINT_TRAIT(FillsWithValue)
/// Its result has each element of its first operand, and no other value.
PROGLINT_TRAIT(KeepsElements)
/// Each element of its first result is one of `X` or `Input`, or of the array that it works on.
PROGLINT_TRAIT(PicksElements)

// How its kernel is chosen.
/// It passes data on, or picks one kernel whatever it is given.
PROGLINT_TRAIT(AnyDataType)
/// The kernel exists, but the op refuses to pick it on a CPU.
PROGLINT_TRAIT(NoCpuFloat16)
/// PIR chooses it by a declared type, and yet it works on whatever type the operand holds.
PROGLINT_TRAIT(GoesByHeldType)
/// PIR converts its first operand to the type of its second.
PROGLINT_TRAIT(ConvertsOperands)
/// PIR's executor chooses it without a look at the operands, so it takes too many of them.
PROGLINT_TRAIT(IgnoresExtraOperands)
/// It reads as many elements of a bias or a statistic as it needs, whatever their shape.
PROGLINT_TRAIT(ReadsLeadingElements)
/// The predictor may fuse it away with its constant operands, before it folds those.
PROGLINT_TRAIT(AbsorbsConstants)
/// A pass of the predictor reads `trans_x` and `trans_y` with no default.
PROGLINT_TRAIT(RawTransposeFlags)
