mod modes;
mod planner;
mod reviews;
mod services;
mod table;
mod written;
