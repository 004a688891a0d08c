#pragma once

#include <string>
#include <string_view>

namespace proglint::testing {

/// The text form of a ProgramDesc, from a short notation with one statement a line:
///
///     var x,y float32[-1,4]            also rows:TYPE, array:TYPE, scopes, reader, raw
///     var w float32[4,4] persistable   also parameter, checked (need_check_feed), lod
///     feed x 0                         and fetch y 0
///     scale X=x -> Out=y | scale=2.0 op_role=0
///     while X=x,w Condition=c -> Out=x StepScopes=s | sub_block=#1
///     block 0                          opens the next block: its parent, then any forward block
///
/// Attribute values: 1, 1L, 1.0, true, 'text', #1 (a block), and lists of one of these in brackets,
/// with no spaces. Lines that start with `#` are kept as comments.
std::string sketch(std::string_view notation);

/// PIR JSON from the same kind of notation. Operands are value numbers, and results have types:
///
///     p -> 1:float32[4] | w            a persistable parameter
///     data -> 2:float32[-1,4] | name='x'
///     add 2 1 -> 3:float32[-1,4]
///     while 4 3 -> 5:float32[4]        `builtin.` and `cf.` ops are written with their dialect
///     { -1:float32[4]                  opens a region of the last op, with its arguments
///     cf.yield 6 -1
///     }
///
/// Further types: null, stack, array:TYPE, vec:TYPE+TYPE. Further values: dtype:float32,
/// dims:[1,2], place. `persistable` after the bar marks the results so.
std::string sketchPir(std::string_view notation);

}  // namespace proglint::testing
