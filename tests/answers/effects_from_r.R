# R's marginal effects at a point, by numerical derivatives. From the project's root:
#
#     Rscript tests/answers/effects_from_r.R > tests/answers/effects_from_r.json
#
# Needs the packages numDeriv and jsonlite.

library(numDeriv)

d <- read.csv(Sys.glob("pyreg/*/examples/anes96.csv"))
families <- list(logit = binomial("logit"), probit = binomial("probit"), poisson = poisson())
formula <- vote ~ age + I(age^2) + log(income) + factor(educ) + age:selfLR
cases <- list()

for (name in names(families)) for (weights in list(NULL, "ClinLR")) for (is_stated in c(FALSE, TRUE)) {
  w <- if (is.null(weights)) rep(1, nrow(d)) else d[[weights]]
  m <- glm(formula, families[[name]], d, weights = w)
  for (again in 1:5) m <- glm(formula, families[[name]], d, weights = w, start = coef(m))
  dummies <- function(level) as.numeric(2:7 == level)
  age <- if (is_stated) 30 else weighted.mean(d$age, w)
  educ <- if (is_stated) dummies(3) else sapply(2:7, function(level) weighted.mean(d$educ == level, w))
  income <- weighted.mean(d$income, w)
  mean_of_y <- function(b, age, income, educ) {
    m$family$linkinv(sum(b * c(1, age, age^2, log(income), educ, age * weighted.mean(d$selfLR, w))))
  }
  effects <- list(
    age = function(b) grad(function(x) mean_of_y(b, x, income, educ), age, method.args = list(d = 0.1)),
    income = function(b) grad(function(x) mean_of_y(b, age, x, educ), income, method.args = list(d = 0.1)),
    "C(educ)[7]" = function(b) mean_of_y(b, age, income, dummies(7)) - mean_of_y(b, age, income, dummies(1))
  )
  with_se <- function(effect) {
    g <- grad(effect, coef(m), method.args = list(d = 0.01))
    c(effect(coef(m)), sqrt(g %*% vcov(m) %*% g))
  }
  cases[[length(cases) + 1]] <- list(
    estimator = name, weights = weights, at = if (is_stated) list(age = 30, educ = 3) else "mean",
    expected = lapply(effects, with_se)
  )
}

cat(jsonlite::toJSON(cases, auto_unbox = TRUE, digits = I(10), null = "null", pretty = TRUE), "\n", sep = "")
