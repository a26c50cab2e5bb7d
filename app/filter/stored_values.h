#pragma once

#include "app/storage/fields.h"
#include "gpu/jobs/filter_jobs.h"

namespace ks::app {

/// A signal that is read without its samples is silent.
void storeSignal(Fields& f, filter::Signal& signal, bool withSamples);
void storeBankSpec(Fields& f, filter::BankSpec& spec);
void storeFilterRun(Fields& f, FilterRequest& request);
void storeFilterSnapshot(Fields& f, filter::Snapshot& snapshot, const FilterRequest& request);

}  // namespace ks::app
