#pragma once

#include "davit/store/store.hpp"

/// Wiping what was deleted from free pages and the write-ahead log, which also shrinks the file.
namespace davit::store {

/// It commits with the deletion, so that a crash cannot leave the wiping undone.
void owe_scrub(Write& write);

/// Rewrites the database if that is owed. Call it outside any transaction.
void scrub_if_owed(Store& store);

}  // namespace davit::store
