// Every rule, in the order in which they run: one may ask whether an earlier one gave an error.

PROGLINT_RULE(corrupt_program)
PROGLINT_RULE(limit_exceeded)
PROGLINT_RULE(wrong_file_kind)

PROGLINT_RULE(bad_block_reference)
PROGLINT_RULE(bad_interface)
PROGLINT_RULE(bad_region)
PROGLINT_RULE(duplicate_variable)
PROGLINT_RULE(undeclared_variable)
PROGLINT_RULE(unpaired_gradient_op)

PROGLINT_RULE(bad_attribute)
PROGLINT_RULE(dtype_conflict)
PROGLINT_RULE(extra_argument)
PROGLINT_RULE(missing_slot)
PROGLINT_RULE(shape_conflict)
PROGLINT_RULE(unknown_op)
PROGLINT_RULE(wrong_variable_kind)

PROGLINT_RULE(endless_loop)
PROGLINT_RULE(overwritten_value)
PROGLINT_RULE(read_before_write)
PROGLINT_RULE(use_after_free)

PROGLINT_RULE(dead_op)
PROGLINT_RULE(unused_feed)
PROGLINT_RULE(unused_input)
PROGLINT_RULE(unused_parameter)
PROGLINT_RULE(unused_variable)

PROGLINT_RULE(bad_op_role)
PROGLINT_RULE(bad_op_role_var)
PROGLINT_RULE(missing_op_role)
PROGLINT_RULE(train_mode_op)
PROGLINT_RULE(training_op_in_inference)

PROGLINT_RULE(early_allreduce)
PROGLINT_RULE(unsafe_fusion)
PROGLINT_RULE(unsafe_last_batch)
PROGLINT_RULE(unsynchronized_gradient)

PROGLINT_RULE(weights_lfs_pointer)
PROGLINT_RULE(weights_mismatch)
PROGLINT_RULE(weights_missing)
PROGLINT_RULE(weights_nonfinite)

PROGLINT_RULE(baked_shape)
PROGLINT_RULE(debug_info)
PROGLINT_RULE(distributed_op_in_inference)
PROGLINT_RULE(python_op)

PROGLINT_RULE(memory_budget)
PROGLINT_RULE(unknown_size)
PROGLINT_RULE(unused_batch)

PROGLINT_RULE(denied_op)
PROGLINT_RULE(interface_changed)
PROGLINT_RULE(skipped_check)
PROGLINT_RULE(stale_suppression)

PROGLINT_RULE(default_predictor)
PROGLINT_RULE(no_kernel)
PROGLINT_RULE(runtime_too_old)
PROGLINT_RULE(unsupported_format)
PROGLINT_RULE(unsupported_op)
