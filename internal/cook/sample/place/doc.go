// Package place decides where the sample's objects stand.
//
// The obvious answer is a list of all objects. A large world has twenty million, and the cooker wants any one cell of
// them at a time. So only what needs to know its neighbours is listed: streets, buildings and furniture, which are
// laid out once and kept from overlapping. Plants and rocks are a function of the position instead: the map is cut
// into slots, and a hash of the slot says what grows in it and where. The slot is also the object's id.
//
// The painter asks the same [Plan] as the cooker does, so the ground shows every crown and roof where it stands.
package place
