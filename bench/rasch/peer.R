# Times one peer's marginal fit at its own defaults. Prints CPU seconds, then the centred difficulties.
args <- commandArgs(trailingOnly = TRUE)
peer <- args[1]
students <- as.integer(args[3])
questions <- as.integer(args[4])
suppressMessages(library(peer, character.only = TRUE))

scores <- matrix(readBin(args[2], "integer", students * questions, size = 1), students, byrow = TRUE)
scores[scores < 0] <- NA
colnames(scores) <- paste0("q", seq_len(questions))

fit <- if (peer == "TAM") {
  function(x) tam.mml(x, verbose = FALSE)
} else {
  function(x) mirt(x, 1, itemtype = "Rasch", verbose = FALSE)
}
timed <- function() sum(system.time(model <<- fit(scores))[c("user.self", "sys.self")])

# Both packages load code on their first call, which is not the fit.
invisible(fit(matrix(rbinom(500, 1, 0.5), 100, dimnames = list(NULL, paste0("q", 1:5)))))
seconds <- timed()
if (seconds < 3) seconds <- median(c(seconds, timed(), timed()))

difficulties <- if (peer == "TAM") {
  colMeans(matrix(model$xsi$xsi, ncol = questions))
} else {
  rowMeans(coef(model, IRTpars = TRUE, simplify = TRUE)$items[, -1, drop = FALSE][, seq_len(max(scores, na.rm = TRUE)), drop = FALSE])
}
cat(seconds, difficulties - mean(difficulties), "\n")
