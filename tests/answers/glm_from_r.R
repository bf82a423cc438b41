# R's answers for logit, probit and Poisson on the bundled data. From the project's root:
#
#     Rscript tests/answers/glm_from_r.R > tests/answers/glm_from_r.json
#
# Needs the packages sandwich and jsonlite.

library(sandwich)

anes96 <- read.csv(Sys.glob("pyreg/*/examples/anes96.csv"))
families <- list(logit = binomial("logit"), probit = binomial("probit"), poisson = poisson())
first_rows <- anes96[1:3, ]

# R's covariance has the weights of the step before the last, so the fit is made twice.
converged <- function(formula, family, w) {
  data <- cbind(anes96, w = w)
  control <- glm.control(epsilon = 1e-15, maxit = 100)
  m <- suppressWarnings(glm(formula, family, data, weights = w, control = control))
  for (again in 1:5) m <- glm(formula, family, data, weights = w, start = coef(m))
  m
}

# Marginal effects by central differences, in the variable and then in each coefficient.
effect <- function(m, V, variable, low, high, width) {
  average <- function(b, value) {
    data <- anes96
    data[[variable]] <- value
    X <- model.matrix(delete.response(terms(m)), data, xlev = m$xlevels)
    weighted.mean(family(m)$linkinv(X %*% b), weights(m))
  }
  at <- function(b) (average(b, high) - average(b, low)) / width
  steps <- diag(sqrt(diag(V)) / 1000)
  gradient <- apply(steps, 1, function(h) (at(coef(m) + h) - at(coef(m) - h)) / (2 * sum(h)))
  c(at(coef(m)), sqrt(drop(gradient %*% V %*% gradient)))
}

cases <- list()
record <- function(estimator, response, name, options, covariance, w = 1) {
  m <- converged(as.formula(paste(response, "~ selfLR * age + log(income) + factor(educ)")),
                 families[[estimator]], w)
  null <- converged(as.formula(paste(response, "~ 1")), families[[estimator]], w)
  V <- covariance(m)
  se <- sqrt(diag(V))
  X <- model.matrix(m)[1:3, ]
  index <- drop(X %*% coef(m))
  ends <- index + outer(sqrt(rowSums(X %*% V * X)), qnorm(c(0.05, 0.95)))
  expected <- list(
    coef = coef(m), se = se, p = 2 * pnorm(-abs(coef(m) / se)),
    log_likelihood = logLik(m), aic = AIC(m), bic = BIC(m),
    pseudo_r2 = 1 - logLik(m) / logLik(null),
    predict = predict(m, first_rows, type = "response"),
    interval_90 = t(family(m)$linkinv(ends)),
    effect_of_age = effect(m, V, "age", anes96$age - 1e-2, anes96$age + 1e-2, 2e-2),
    effect_of_income = effect(m, V, "income", anes96$income - 1e-3, anes96$income + 1e-3, 2e-3),
    effect_of_educ_7 = effect(m, V, "educ", 1, 7, 1)
  )
  if (length(options) == 0 || !is.null(options$weights)) {
    expected$lr_test <- unlist(anova(null, m, test = "LRT")[2, c("Deviance", "Df", "Pr(>Chi)")])
  }
  cases[[paste(estimator, name)]] <<- list(
    estimator = estimator, response = response, options = options,
    expected = lapply(expected, function(values) I(unname(as.numeric(values))))
  )
}

for (estimator in names(families)) {
  response <- if (estimator == "poisson") "TVnews" else "vote"
  case <- function(...) record(estimator, response, ...)
  case("classical", setNames(list(), character()), vcov)
  for (kind in c("HC1", "HC3")) case(kind, list(cov = kind), function(m) vcovHC(m, kind))
  case("clustered", list(cluster = "PID"), function(m) vcovCL(m, anes96$PID, type = "HC0"))
  case("HAC", list(cov = "HAC", lags = 3), function(m) NeweyWest(m, 3, prewhite = FALSE))
  case("weighted", list(weights = "ClinLR"), vcov, anes96$ClinLR)
}

cat(jsonlite::toJSON(
  list(made_by = R.version.string, models = cases), auto_unbox = TRUE, digits = I(13), pretty = TRUE
), "\n", sep = "")
