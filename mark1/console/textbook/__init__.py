"""The panels of the single neuron and of the multilayer network."""
