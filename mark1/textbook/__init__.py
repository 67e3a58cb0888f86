"""The textbook's models: one neuron on real-valued inputs, and the multilayer network."""
