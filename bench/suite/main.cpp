#include "suite/suite.hpp"

int main(int argc, char** argv) { return gray::suite::run(argc, argv); }
