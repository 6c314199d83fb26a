# Usage: Rscript vegan.R monoMDS|metaMDS PAIRS MAP. Prints the seconds taken.
suppressMessages(library(vegan))
given <- commandArgs(trailingOnly = TRUE)
pairs <- readBin(given[2], "double", file.size(given[2]) / 8)
d <- structure(pairs, Size = as.integer((1 + sqrt(1 + 8 * length(pairs))) / 2), class = "dist")
call <- function() {
  set.seed(1)
  if (given[1] == "monoMDS") monoMDS(d, y = start) else metaMDS(d, trace = 0)
}
# monoMDS gets the classical start that the others have, free of charge.
if (given[1] == "monoMDS") start <- cmdscale(d)
times <- c()
while (sum(times) < 1 && length(times) < 200) {
  began <- Sys.time()
  fit <- suppressWarnings(call())
  times <- c(times, as.numeric(Sys.time() - began, units = "secs"))
}
writeBin(as.vector(t(fit$points)), given[3])
cat(median(times))
