#pragma once

#include "app/io/table.h"
#include "gpu/tour/problem.h"

namespace ks::app {

/// Whether the table is square, with the same value or none all down its diagonal, or the same names on two
/// sides.
bool isDistanceTable(const Table& table);

/// Each leg leads from its row to its column. If only one triangle is filled, it holds for both ways.
tour::Problem readDistanceTable(Reading& reading, Table& table);

/// Of a matrix in long form: the first of two columns that name the same places again and again, before one
/// of distances.
std::optional<std::size_t> findPairList(const Table& table);

}  // namespace ks::app
