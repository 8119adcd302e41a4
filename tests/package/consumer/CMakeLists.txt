# A user's project. With GRAY_URL it fetches gray; without, it finds the installed package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(GRAY_URL)
  include(FetchContent)
  FetchContent_Declare(gray GIT_REPOSITORY "${GRAY_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(gray)
else()
  find_package(gray 1.0 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE gray::gray)
