# Usage: Rscript groups.R PAIRS VARIABLES. Prints the seconds of each test, at 999 permutations.
suppressMessages(library(vegan))
given <- commandArgs(trailingOnly = TRUE)
sites <- read.csv(given[2], stringsAsFactors = TRUE)
pairs <- readBin(given[1], "double", file.size(given[1]) / 8)
d <- structure(pairs, Size = nrow(sites), class = "dist")
by_pairs <- function() {
  for (two in combn(levels(sites$group), 2, simplify = FALSE)) {
    kept <- sites$group %in% two
    adonis2(as.dist(as.matrix(d)[kept, kept]) ~ group, sites[kept, ])
  }
}
tests <- list(
  function() adonis2(d ~ group, sites),
  function() adonis2(d ~ group * depth, sites, by = "terms"),
  by_pairs,
  function() permutest(betadisper(d, sites$group))
)
cat(sapply(tests, function(test) system.time(suppressMessages(test()))[["elapsed"]]))
