# R's answers for Tobit, for rates and for shares, on the bundled data. From the project's root:
#
#     Rscript tests/answers/limited_from_r.R > tests/answers/limited_from_r.json
#
# Needs the packages AER and jsonlite.

suppressMessages(library(AER))
d <- read.csv(Sys.glob("pyreg/*/examples/anes96.csv"))
cases <- list()
record <- function(estimator, formula, options, ...) {
  cases[[length(cases) + 1]] <<- list(
    estimator = estimator, formula = formula, options = options, expected = list(...))
}

# Any function of the parameters, with its standard error by central differences.
delta <- function(f, b, V) {
  steps <- diag(sqrt(diag(V)) / 1000)
  gradient <- apply(steps, 1, function(h) (f(b + h) - f(b - h)) / (2 * sum(h)))
  unname(c(f(b), sqrt(drop(gradient %*% V %*% gradient))))
}

censored <- function(options, left, right, covariance = vcov, w = rep(1, nrow(d))) {
  d$w <- w
  m <- tobit(TVnews ~ age + educ, left, right, data = d, weights = w, robust = FALSE,
             control = survreg.control(rel.tolerance = 1e-13))
  V <- covariance(m)
  b <- c(coef(m), log(m$scale))
  # E(y) is the integral of the censored y over the latent normal.
  first <- function(b) integrate(function(u) dnorm(u) * pmin(right, pmax(left,
    b[1] + b[2] * d$age[1] + b[3] * d$educ[1] + exp(b[4]) * u)), -12, 12, rel.tol = 1e-12,
    subdivisions = 1000)$value
  effect <- function(b) {
    index <- b[1] + b[2] * d$age + b[3] * d$educ
    b[2] * weighted.mean(pnorm(right, index, exp(b[4])) - pnorm(left, index, exp(b[4])), w)
  }
  mean <- delta(first, b, V)
  record("tobit", "TVnews ~ age + educ", options, coef = coef(m), se = sqrt(diag(V))[1:3],
         sigma = m$scale, sigma_se = m$scale * sqrt(V[4, 4]), log_likelihood = logLik(m)[1],
         aic = AIC(m), interval = mean[1] + qnorm(c(0.025, 0.975)) * mean[2],
         effect = delta(effect, b, V))
}
censored(list(left = 0), 0, Inf)
censored(list(left = NA, right = 7), -Inf, 7)
censored(list(right = 7, weights = "income"), 0, 7, w = d$income)
censored(list(right = 7, cov = "HC1"), 0, 7, function(m) sandwich(m, adjust = TRUE))
censored(list(right = 7, cluster = "income"), 0, 7, function(m) vcovCL(m, d$income, type = "HC0"))

# R's covariance has the weights of the step before the last, so the fit is made again.
converged <- function(m) {
  for (again in 1:5) m <- update(m, start = coef(m))
  m
}
m <- converged(glm(TVnews ~ age + educ + offset(log(income)), poisson, d))
X <- model.matrix(m)
at <- predict(m, d[1, ], se.fit = TRUE)
record("poisson", "TVnews ~ age + educ", list(exposure = "income"), coef = coef(m),
       se = sqrt(diag(vcov(m))), log_likelihood = logLik(m)[1],
       null_log_likelihood = logLik(update(m, ~ offset(log(income)), start = NULL))[1],
       interval = exp(at$fit + qnorm(c(0.025, 0.975)) * at$se.fit),
       effect = delta(function(b) b[2] * mean(d$income * exp(X %*% b)), coef(m), vcov(m)))
m <- converged(glm(TVnews ~ age + factor(educ) + offset(log(income)), poisson, d))
at <- predict(m, d[1, ], se.fit = TRUE)
record("poisson", "TVnews ~ age", list(exposure = "income", absorb = "educ"), coef = coef(m)[2],
       se = sqrt(vcov(m)[2, 2]), log_likelihood = logLik(m)[1],
       interval = exp(at$fit + qnorm(c(0.025, 0.975)) * at$se.fit))
m <- converged(glm(TVnews ~ age - 1 + offset(log(income)), poisson, d))
record("poisson", "TVnews ~ age - 1", list(exposure = "income"), coef = coef(m),
       se = sqrt(vcov(m)[1, 1]))

d$trials <- 7 * d$educ
for (link in c("logit", "probit")) {
  m <- converged(glm(TVnews / 7 ~ age + income, binomial(link), d, weights = trials))
  options <- list(weights = "7 * educ")
  record(link, "I(TVnews / 7) ~ age + income", options, coef = coef(m), se = sqrt(diag(vcov(m))),
         log_likelihood = logLik(m)[1] - sum(lchoose(d$trials, d$TVnews * d$educ)))
  record(link, "I(TVnews / 7) ~ age + income", c(options, cov = "HC0"), coef = coef(m),
         se = sqrt(diag(sandwich(m))))
}
cat(jsonlite::toJSON(cases, auto_unbox = TRUE, digits = NA, na = "null", pretty = TRUE), "\n")
