# Builds the web console into ${console_pages}.

find_program(NPM npm REQUIRED NO_CMAKE_PATH)
set(console_source "${PROJECT_SOURCE_DIR}/console")
set(console_pages "${PROJECT_BINARY_DIR}/console-pages")
set(console_packages "${console_source}/node_modules/.package-lock.json")
file(GLOB_RECURSE console_files CONFIGURE_DEPENDS "${console_source}/src/*")

add_custom_command(
  OUTPUT "${console_packages}"
  COMMAND "${NPM}" ci --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS "${console_source}/package-lock.json"
  WORKING_DIRECTORY "${console_source}"
  COMMENT "Installing the console's packages")
add_custom_target(console_packages DEPENDS "${console_packages}")

add_custom_command(
  OUTPUT "${console_pages}/index.html"
  COMMAND "${NPM}" run --silent build -- --outDir "${console_pages}"
  DEPENDS console_packages "${console_packages}" ${console_files} "${console_source}/index.html"
          "${console_source}/vite.config.js"
  WORKING_DIRECTORY "${console_source}"
  COMMENT "Building the console")
add_custom_target(console ALL DEPENDS "${console_pages}/index.html")
