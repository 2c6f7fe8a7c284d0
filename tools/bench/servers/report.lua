-- Ends wrk's report with a line of the requests, their 99.9th percentile in microseconds, and the errors.
function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(summary.requests, latency:percentile(99.9), failed)
end
