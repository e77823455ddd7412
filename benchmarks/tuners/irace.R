# Tunes the salesman's outside solver with irace, for compare.py. The last line of output has the best values.
args <- commandArgs(trailingOnly = TRUE)
parameters <- irace::readParameters(text = gsub("; ", "\n", args[5]))
defaults <- irace::readConfigurationsFile(parameters = parameters, text = paste(paste(parameters$names, collapse = " "), args[6], sep = "\n"))

cities_of <- function(problem) {
  lines <- readLines(problem)
  read.table(text = setdiff(lines[-seq_len(grep("NODE_COORD_SECTION", lines))], "EOF"))[, 2:3]
}
problems <- args[-(1:6)]
cities <- lapply(setNames(problems, problems), cities_of)

values_of <- function(configuration) vapply(configuration[parameters$names], format, "", scientific = FALSE)

run <- function(experiment, scenario) {
  fixed <- c(experiment$instance, "/dev/null", experiment$seed, args[2], 0, 1)
  order <- as.integer(system2(args[1], shQuote(c(fixed, values_of(experiment$configuration))), stdout = TRUE))
  tour <- as.matrix(cities[[experiment$instance]][order, ])
  list(cost = sum(floor(sqrt(rowSums((tour - tour[c(2:nrow(tour), 1), ])^2)) + 0.5)))
}

scenario <- list(
  targetRunner = run, instances = problems, maxExperiments = as.integer(args[3]), seed = as.integer(args[4]),
  initConfigurations = defaults, logFile = ""
)
# With its default of five iterations, irace refuses a budget this small for eight parameters.
if (scenario$maxExperiments < 180) scenario$nbIterations <- 2
best <- irace::irace(irace::defaultScenario(scenario), parameters)[1, ]
cat("\n", values_of(best), "\n")
