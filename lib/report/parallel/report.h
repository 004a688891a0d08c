#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/parallel/replication.h"
#include "analysis/parallel/separation.h"
#include "report/style.h"
#include "support/json_writer.h"

namespace proglint::parallel {

/// The edges, the critical path and the widest level in full, as whole lines.
void appendGraphListing(std::string& out, Facts& facts, const Style& style);

/// The groups, and each buffer with its members, as whole lines.
void appendFusionListing(std::string& out, Facts& facts, const Replication& replication,
                         const Style& style);

/// The graph's totals, the gradients, their fusion and the separation, as whole lines.
void appendOverview(std::string& out, Facts& facts, const Replication& replication,
                    const Style& style);

/// The members of a file's JSON object.
std::string replicationJson(Facts& facts, const Replication& replication);

/// One replica as a Graphviz `digraph`.
std::string replicationDot(Facts& facts, const Replication& replication, std::string_view path);

/// Why a program has no gradients to exchange; empty if it has some.
std::string_view whyNoGradients(Facts& facts);

/// "4 c_allreduce_sum ops talk to other devices"
std::string describeTie(const Program& program, const Tie& tie);

/// "all devices together send 1.5 KiB within nodes and 300 B between them"
std::string describeTraffic(const Traffic& traffic);
/// The member `traffic` of the open object.
void writeTraffic(JsonWriter& json, const std::optional<Traffic>& traffic);

inline constexpr std::string_view kOneDevice = "there is only one device";

}  // namespace proglint::parallel
