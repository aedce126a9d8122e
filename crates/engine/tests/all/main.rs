mod modes;
mod planner;
mod table;
