#pragma once

#include <string>
#include <variant>
#include <vector>

#include "gpu/tour/problem.h"

namespace ks::app {

struct InsertCity {
  int city = 0;  ///< its position; later cities move up by one
  tour::City place;
  std::string name;
  std::vector<tour::Edge> fixedEdges;  ///< those that it is part of, numbered as after the edit
  bool start = false;
  bool end = false;
  std::string attributes;  ///< its row of them
};

struct RemoveCity {
  int city = 0;
};

struct MoveCity {
  int city = 0;
  tour::City place;
};

struct NameCity {
  int city = 0;
  std::string name;  ///< may be empty
};

using Edit = std::variant<InsertCity, RemoveCity, MoveCity, NameCity, tour::Route>;

/// Throws UsageError, saying why, if the problem cannot take the edit.
void checkEdit(const tour::Problem& problem, const Edit& edit);

/// Changes the problem, and patches `order`, a tour of it or empty, to suit: a new or moved city goes where
/// it adds the least length. Returns the edit that takes this one back.
Edit applyEdit(tour::Problem& problem, std::vector<int>& order, const Edit& edit);

/// Renumbers a list of cities as the edit does. A removed city is left out, and a new one is not put in.
void renumber(std::vector<int>& cities, const Edit& edit);

}  // namespace ks::app
