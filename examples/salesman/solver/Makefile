anneal: anneal.cpp
	$(CXX) -O2 -std=c++17 -Wall -Wextra -o $@ $<
