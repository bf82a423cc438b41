# R's answers on lags and cointegration. From the project's root:
#
#     Rscript tests/answers/lags_from_r.R > tests/answers/lags_from_r.json
#
# Needs the packages lmtest, urca and jsonlite.

macro <- read.csv(Sys.glob("pyreg/*/examples/macrodata.csv"))
granger <- lmtest::grangertest(infl ~ unemp, order = 4, data = macro)

y <- embed(macro$infl, 9)
x <- embed(macro$unemp, 9)
w <- macro$pop[-(1:8)]
with_lags <- function(p) {
  X <- cbind(y[, 1 + seq_len(p), drop = FALSE], x[, 1:(p + 1)])
  lm(y[, 1] ~ X, weights = w)
}
fits <- lapply(0:8, with_lags)

e <- residuals(lm(log(realcons) ~ log(realdpi), macro))
cat(jsonlite::toJSON(digits = NA, pretty = TRUE, auto_unbox = TRUE, list(
  granger = c(granger$F[2], granger$`Pr(>F)`[2]),
  weighted = list(aic = sapply(fits, AIC), bic = sapply(fits, BIC)),
  tau = urca::ur.df(e, "none", lags = 2)@teststat[1]
)), "\n", sep = "")
