mod resident;
